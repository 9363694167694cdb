// The build compiles this to next.config.mjs, which Next.js prefers, so that an installed server needs no compiler.
import type { NextConfig } from 'next';

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  // Or a lock file in a folder above the clone would be taken for the root.
  turbopack: { root: import.meta.dirname },
  // `npm test` runs tsc; a start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  experimental: {
    // A running server writes nothing into the folder it was installed in.
    isrFlushToDisk: false,
    agentUpgrade: false,
    // A package holds no maps, and CI builds only once.
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
    turbopackFileSystemCacheForBuild: !process.env.CI,
  },
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'Referrer-Policy', value: 'same-origin' },
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'DENY' },
        { key: 'Permissions-Policy', value: 'camera=(), geolocation=(), microphone=()' },
      ],
    },
  ],
};

export default config;
